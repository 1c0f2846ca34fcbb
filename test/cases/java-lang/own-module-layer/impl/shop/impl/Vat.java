package shop.impl;

public class Vat implements shop.Tax {
    public int percent() {
        return 20;
    }
}
