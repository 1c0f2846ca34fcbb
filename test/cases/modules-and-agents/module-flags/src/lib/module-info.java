module lib { exports lib; }
