module api {
    exports shop;
    uses shop.Tax;
}
