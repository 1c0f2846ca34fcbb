package other; public class Signed {}
