package other.inner;

public class Inner { public static String name() { return "inner"; } }
