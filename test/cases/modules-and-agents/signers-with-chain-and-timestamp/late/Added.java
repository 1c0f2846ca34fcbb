package late; public class Added {}
