package api.open;

public class Open { private static int hidden = 9; }
