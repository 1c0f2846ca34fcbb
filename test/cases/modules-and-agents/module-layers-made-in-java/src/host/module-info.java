module host { exports host.api; exports host to plugin; uses host.api.Task; }
