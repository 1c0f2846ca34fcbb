class Named {
    static void run() {
        byte[][] rows = new byte[1][];
        int row = 0;
        rows[row][0] = 1;
    }
}
