from pca_studio.locale import Message
from pca_studio.sections.section import Section

SECTION = Section("rows", Message("More score plots"), "rows", lambda study, t: iter(()))
