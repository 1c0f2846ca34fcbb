package loose;

public class Helper { public static String name() { return "loose"; } }
