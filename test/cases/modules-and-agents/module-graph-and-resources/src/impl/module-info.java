open module impl { requires api; provides api.Service with impl.Second, impl.First; }
