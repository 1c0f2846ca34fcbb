module helper { exports helper; }
