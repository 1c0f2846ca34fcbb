package a;

public class On {}
