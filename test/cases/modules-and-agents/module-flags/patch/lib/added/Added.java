package lib.added;

public class Added {}
