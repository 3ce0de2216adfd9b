"""The window: its layout, controllers, panels, pointer tools, dialogs and background tasks."""
