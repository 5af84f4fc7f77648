from pca_studio.locale import Message
from pca_studio.sections.section import Section

SECTION = Section("export", Message("Export"), "export", lambda study, t: iter(()))
