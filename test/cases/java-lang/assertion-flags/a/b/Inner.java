package a.b;

public class Inner {}
