std = "lua54"
read_globals = {"after", "api", "before", "cache", "cloud", "done", "every", "flag", "instead", "now", "on", "requeue",
                "set_taint", "sleep", "taint", "watch"}
