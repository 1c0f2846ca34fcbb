package lib;

public class Library { public static String describe() { return "as released"; } }
