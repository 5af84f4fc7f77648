from pca_studio.locale import Message
from pca_studio.sections.section import Section

SECTION = Section("patterns", Message("Patterns"), "rows", lambda study, t: iter(()))
