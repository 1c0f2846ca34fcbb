package java.util;

public class Peek { public static int capacity(ArrayList<?> list) { return list.elementData.length; } }
