from pca_studio.locale import Message
from pca_studio.sections.section import Section

SECTION = Section("reconstruction", Message("Reconstruction"), "method", lambda study, t: iter(()))
