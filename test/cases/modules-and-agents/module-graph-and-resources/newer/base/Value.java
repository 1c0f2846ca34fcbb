package base;

public class Value { public static String get() { return "for 11"; } }
