package api.inner;

public class Inner { private static int hidden = 8; }
