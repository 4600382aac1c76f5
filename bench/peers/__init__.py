"""The frameworks that strew_bench runs beside strew. Each module's `ways` lists how it can do a job."""
