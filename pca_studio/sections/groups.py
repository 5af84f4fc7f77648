from pca_studio.locale import Message
from pca_studio.sections.section import Section

SECTION = Section("groups", Message("Groups"), "rows", lambda study, t: iter(()))
