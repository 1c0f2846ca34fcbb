package api.friend;

public class Friend { private static int hidden = 7; public static String name() { return "friend"; } }
