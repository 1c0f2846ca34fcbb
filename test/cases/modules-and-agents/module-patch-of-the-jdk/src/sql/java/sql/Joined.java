package java.sql;

public class Joined {}
