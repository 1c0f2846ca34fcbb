package other; public class First {}
