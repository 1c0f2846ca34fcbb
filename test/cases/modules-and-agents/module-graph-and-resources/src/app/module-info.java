module app {
    requires api;
    requires my.util.kit;
    requires static optional;
    uses api.Service;
    uses Runnable;
}
