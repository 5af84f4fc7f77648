from pca_studio.locale import Message
from pca_studio.sections.section import Section

SECTION = Section("meaning", Message("Components"), "meaning", lambda study, t: iter(()))
