package lib;

class Kept { private static int value = 3; }
