package lib; public class Vouched {}
