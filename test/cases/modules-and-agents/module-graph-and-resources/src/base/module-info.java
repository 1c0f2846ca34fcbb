module base { exports base; }
