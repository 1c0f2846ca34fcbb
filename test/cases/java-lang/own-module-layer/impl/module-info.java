module impl {
    requires api;
    provides shop.Tax with shop.impl.Vat;
}
