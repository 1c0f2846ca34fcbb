package optional;

public class Extra {}
