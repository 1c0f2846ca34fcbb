package helper;

public class Help {}
