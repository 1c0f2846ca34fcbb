package impl;

public class Second { public static api.Service provider() { return () -> "from a method"; } }
