@Deprecated(since = "then")
module api {
    requires transitive base;
    requires transitive java.logging;
    exports api;
    exports api.friend to impl;
    opens api.friend to app;
    opens api.open;
}
