"""ONNX graphs for BERT encoders and DeBERTa-v3 classifiers, built from config and weights without torch."""
