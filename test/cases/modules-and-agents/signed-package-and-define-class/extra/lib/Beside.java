package lib; public class Beside {}
