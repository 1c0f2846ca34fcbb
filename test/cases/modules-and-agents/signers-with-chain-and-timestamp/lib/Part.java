package lib; public class Part {}
