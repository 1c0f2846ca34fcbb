module plugin { requires host; requires helper; provides host.api.Task with plugin.Job; }
