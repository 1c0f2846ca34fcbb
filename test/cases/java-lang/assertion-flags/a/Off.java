package a;

public class Off {}
