from pca_studio.locale import Message
from pca_studio.sections.section import Section

SECTION = Section("supplementary", Message("Supplementary data"), "meaning", lambda study, t: iter(()))
