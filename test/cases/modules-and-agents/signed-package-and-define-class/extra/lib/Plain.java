package lib; public class Plain {}
