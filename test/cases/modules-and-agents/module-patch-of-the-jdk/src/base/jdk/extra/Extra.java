package jdk.extra;

public class Extra { public static boolean isBooted() { return jdk.internal.misc.VM.isBooted(); } }
