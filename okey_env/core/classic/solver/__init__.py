"""The exact solver of classic Okey's racks."""
