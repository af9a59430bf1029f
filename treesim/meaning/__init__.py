"""From what the judge, the trees and the exact checks find, to a label and its reasons."""
