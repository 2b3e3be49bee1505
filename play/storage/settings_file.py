"""`SettingsFile` stores one window's changes without undoing those of another window."""

from collections.abc import Callable

from play.storage.folder import Folder
from play.storage.settings import Settings

SETTINGS_FILE = "settings.json"

SettingsEdit = Callable[[Settings], Settings]


class SettingsFile:
    """`current` holds the file's settings as they were at the start, with this window's edits.

    Another window may have changed the file since. So each edit is also made to what the file holds
    now, and `current` is written whole only where there is no file.
    """

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._unwritten_edits: list[SettingsEdit] = []
        self.current = self._read() or Settings()

    def edit(self, edit: SettingsEdit) -> None:
        """Apply and store an edit. Making an edit twice must be the same as making it once."""
        self.current = edit(self.current)
        self._unwritten_edits.append(edit)
        self.write_waiting()

    def write_waiting(self) -> None:
        """Store the edits so far. They wait if the disk refuses, or another window is writing."""
        if not self._unwritten_edits or not self._folder.lock(SETTINGS_FILE):
            return
        try:
            settings = self._read() or self.current
            for edit in self._unwritten_edits:
                settings = edit(settings)
            if self._folder.try_write(SETTINGS_FILE, settings.to_data()):
                self._unwritten_edits.clear()
        finally:
            self._folder.unlock(SETTINGS_FILE)

    def _read(self) -> Settings | None:
        return self._folder.read(SETTINGS_FILE, Settings.from_data)
