package base;

public class Value { public static String get() { return "plain"; } }
