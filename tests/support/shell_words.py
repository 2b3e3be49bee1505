import shlex


def quoted(path):
    """For `shlex.split`: the checkout and the temporary folder may have spaces in their names."""
    return shlex.quote(str(path))
