module optional { exports optional; }
